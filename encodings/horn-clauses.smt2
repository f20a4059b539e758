; An invariant over the map a * v + b so far
(set-logic HORN)
(declare-fun inv (Int Int ) Bool)
(assert (inv 1 0))
(assert (forall ((a Int) (b Int) (a_ Int) (b_ Int)) (=> (and (inv a b) (ite (= a_ (* 2 a)) (= b_ (+ (* 2 b) 0)) false)) (inv a_ b_))))
(assert (forall ((a Int) (b Int) (a_ Int) (b_ Int)) (=> (and (inv a b) (ite (= a_ (* 1 a)) (= b_ (+ (* 1 b) (- 1))) false)) (inv a_ b_))))
(assert (=> (inv 1 1) false))
(check-sat)
(get-model)
