"""Steps that take parameters or look at the input, and languages of them."""
