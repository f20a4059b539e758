"""The process in which Z3 runs: one SMT-LIB script in, one reply out, each as a line of JSON."""

import json
import os
import queue
import sys
import threading


def _listen(scripts: "queue.SimpleQueue[str]") -> None:
    for line in sys.stdin:
        scripts.put(json.loads(line))
    os._exit(0)  # The parent is gone, and Z3 must not outlive it.


def main() -> None:
    import z3

    scripts: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(scripts,), daemon=True).start()
    reply = "ready"
    while True:
        print(json.dumps(reply), flush=True)
        context = z3.Context()
        try:
            reply = z3.Z3_eval_smtlib2_string(context.ref(), scripts.get())
        except z3.Z3Exception as error:
            reply = error.value.decode()


if __name__ == "__main__":
    main()
