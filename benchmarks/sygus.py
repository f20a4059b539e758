"""The base language as a SyGuS problem for cvc5, with lists as a datatype and each step as a recursive function."""

import cvc5

_STEPS = """
(declare-datatype L ((nil) (cons (h Int) (t L))))
(define-fun-rec app ((a L) (b L)) L (ite (= a nil) b (cons (h a) (app (t a) b))))
(define-fun-rec rev ((a L) (b L)) L (ite (= a nil) b (rev (t a) (cons (h a) b))))
(define-fun-rec line ((a L) (m Int) (c Int)) L
  (ite (= a nil) nil (cons (+ (ite (= m 2) (* 2 (h a)) (h a)) c) (line (t a) m c))))
(define-fun-rec put ((v Int) (a L)) L
  (ite (= a nil) (cons v nil) (ite (<= v (h a)) (cons v a) (cons (h a) (put v (t a))))))
(define-fun short ((a L)) Bool (ite (= a nil) true (= (t a) nil)))
(define-fun reverse ((a L)) L (rev a nil))
(define-fun rotate_left ((a L)) L (ite (= a nil) a (app (t a) (cons (h a) nil))))
(define-fun rotate_right ((a L)) L (reverse (rotate_left (reverse a))))
(define-fun duplicate ((a L)) L (app a a))
(define-fun-rec every_second ((a L)) L (ite (short a) a (cons (h a) (every_second (t (t a))))))
(define-fun increment ((a L)) L (line a 1 1))
(define-fun decrement ((a L)) L (line a 1 (- 1)))
(define-fun double ((a L)) L (line a 2 0))
(define-fun swap_ends ((a L)) L (ite (short a) a (app (rotate_right (t a)) (cons (h a) nil))))
(define-fun-rec sort_asc ((a L)) L (ite (= a nil) a (put (h a) (sort_asc (t a)))))
(define-fun sort_desc ((a L)) L (reverse (sort_asc a)))
(define-fun keep_last ((a L)) L (ite (= a nil) a (cons (h (reverse a)) nil)))
(define-fun keep_max ((a L)) L (keep_last (sort_asc a)))
(define-fun-rec pairwise_swap ((a L)) L (ite (short a) a (cons (h (t a)) (cons (h a) (pairwise_swap (t (t a)))))))
"""


def _list(values):
    return "".join(f"(cons {value if value >= 0 else f'(- {-value})'} " for value in values) + "nil" + ")" * len(values)


def first_fit(language, examples):
    """The number of steps in the first program that cvc5 finds."""
    grammar = " ".join(f"({step.name} S)" for step in language.steps)
    script = f"(set-logic ALL){_STEPS}(synth-fun f ((x L)) L ((S L)) ((S L (x {grammar}))))"
    script += "".join(f"(constraint (= (f {_list(given)}) {_list(wanted)}))" for given, wanted in examples)
    engine = cvc5.Solver(cvc5.TermManager())
    engine.setOption("sygus", "true")
    engine.setOption("sygus-enum", "fast")  # Five to ten times as fast here as the default.
    parser = cvc5.InputParser(engine)
    parser.setStringInput(cvc5.InputLanguage.SYGUS_2_1, script + "(check-synth)", "task")
    reply = ""
    while not (command := parser.nextCommand()).isNull():
        reply += command.invoke(engine, parser.getSymbolManager())
    return reply.partition("((x L)) L")[2].count("(") if "define-fun f" in reply else None
