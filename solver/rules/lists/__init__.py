"""List programs: a language of declared steps, and chains of them."""
