from plyhall.games.native.errors import HandedBack
from plyhall.games.native.positions import NativeRules, with_fallback


def test_a_translation_that_is_always_handed_back_is_tried_less_and_less_until_it_succeeds():
    native, tried_at = NativeRules(library=None, has_evaluation=True), []

    def work(rules, number):
        if rules is not None and number < 20:
            tried_at.append(number)
            raise HandedBack("no")

    ran_translated = [with_fallback(native, lambda rules, n=n: work(rules, n))[1] for n in range(40)]
    assert tried_at == [0, 1, 3, 7, 15]
    assert ran_translated == [False] * 31 + [True] * 9
