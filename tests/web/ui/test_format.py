"""How times and scores are written."""

DURATIONS = {999: "999 ms", 1000: "1 s", 1250: "1.3 s", 60_000: "1 min", 5_400_000: "90 min", 7_200_000: "2 h"}
CLOCK_FACES = {0: "0:00.0", 9999: "0:09.9", 10_000: "0:10", 3_599_999: "59:59", 3_661_000: "1:01:01"}
EVALUATIONS = [
    ({"score": 12.5}, "+12.5"),
    ({"score": -3, "bound": "upper"}, "≤ −3"),
    ({"score": 0}, "0"),
    ({"score": 0, "proved": True}, "a draw"),
    ({"score": 0, "proved": True, "bound": "lower"}, "≥ 0"),
    ({"score": 99, "win_in": 3}, "wins in 3"),
    ({"score": -99, "win_in": -4, "bound": "upper"}, "loses within 4"),
    ({"score": 99, "win_in": 3, "margin": 8, "bound": "lower"}, "wins by at least 8"),
    ({"score": 99, "win_in": 3, "bound": "upper"}, "≤ +99"),
    ({"win_in": 3, "bound": "upper"}, ""),  # a bot may leave out any field
]


async def test_durations_clocks_and_evaluations_are_written_for_people(site):
    page = await site.empty_page()
    script = 'async ([name, values]) => values.map((await import("/static/ui/format.js"))[name])'
    for name, cases in (
        ("duration", DURATIONS.items()),
        ("clockFace", CLOCK_FACES.items()),
        ("evaluation", EVALUATIONS),
    ):
        assert await page.evaluate(script, [name, [value for value, _ in cases]]) == [text for _, text in cases]
