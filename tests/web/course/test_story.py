"""A whole course on a closed server, with nothing but the link that `serve` prints."""

import asyncio
import csv
import re
import shlex
import shutil
import zipfile

from tests.support import needs
from tests.support.commands import plyhall
from tests.web.course.steps import PHONE, card, download, drop, fits, is_whole, pick, printed_link, says, sign_in, write
from tests.web.person import button, expect

GAME = needs.ROOT / "examples/noughts.py"
PLAYING_MS = 90_000  # for a ladder's matches, on a busy machine
MARKUP = "<img src=x onerror=alert(1)>"
BROKEN = f"def choose(state, clock):\n    raise ValueError('{MARKUP}')\n"
FIRST_MOVE = f"def choose(state, clock):\n    print('{MARKUP}', len(state.moves()))\n    return state.moves()[0]\n"
# A check begins with an empty board, and a ladder's match with an opening. So this passes, and then loses on time.
HANGS_AFTER_AN_OPENING = """first_choices = []
def choose(state, clock):
    first_choices.append(len(state.moves()))
    while first_choices[0] < 8: pass
    return state.moves()[0]
"""


async def test_a_teacher_and_two_students_go_from_a_game_to_grades(serve_site):
    site = await serve_site("--workers=1", "--closed", "--no-house-bots")
    teacher = await site.visit(printed_link(site), timezone_id="Europe/London", locale="en-GB")
    teacher.on("dialog", lambda dialog: dialog.accept())
    links = await add_game_and_roster(teacher)
    command = await create_ladder(teacher)
    a = await sign_in(site, links["Student A"], timezone_id="Asia/Tokyo", locale="en-GB", **PHONE)
    b = await sign_in(site, links["Student Ł"])
    assert (await a.locator("#me", has_text="Student A").bounding_box())["width"] > 60  # enough to read the name by
    await hand_in(a, b)
    await study_a_loss(a, teacher)
    await be_late(b, teacher)
    await study_a_loss_on_time(b)
    await grade(teacher)
    # The command that the page offered asks for the very same ladder, or it would be refused.
    await asyncio.to_thread(plyhall, *shlex.split(command)[1:], "--pairs=2")


async def add_game_and_roster(teacher):
    await expect(teacher.get_by_role("heading", name="Your course")).to_be_visible()
    assert "token" not in teacher.url
    await fits(teacher)
    games, roster = card(teacher, "The game"), card(teacher, "The roster")
    await pick(games, shutil.copy(GAME, "."))
    await says(games, "is on the server now")
    await pick(roster, write("class.csv", "Who,Group\nStudent A,red\nStudent Ł,blue\nStudent C,red\n", "cp1250"))
    await says(roster, "choose one under Column of names")
    await fits(teacher)
    await roster.get_by_label("Column of names").fill("Who")
    await roster.get_by_label("Encoding").fill("windows-1250")
    await button(roster, "Read the list again").click()
    await says(roster, "3 joined the roster")
    sheet = (await download(teacher, "Download the links")).read_text(encoding="utf-8-sig")
    links = {row["name"]: row["link"] for row in csv.DictReader(sheet.splitlines())}
    await button(roster, "Link of Student Ł").click()
    await expect(teacher.get_by_role("dialog").get_by_label("Link", exact=True)).to_have_value(links["Student Ł"])
    await button(teacher, "Close").click()
    return links


async def create_ladder(teacher):
    form = card(teacher, "A new ladder")
    await form.get_by_label("Name", exact=True).fill("Week 1")
    await form.get_by_label("Time").select_option(label="500 ms a move")
    await form.get_by_label("Pairs", exact=True).fill("1")
    await form.get_by_label("Submissions a day").fill("2")
    await form.get_by_label("Deadline").fill("2099-01-15T17:00")
    await form.get_by_label("Opponent to add").select_option(label="Search at full strength")
    await button(form, "Add").click()
    await button(form, "Remove random").click()
    await form.get_by_text("Add a bot of your own").click()
    await pick(form, write("model.py", FIRST_MOVE))
    await button(form, "Remove model").wait_for()
    await expect(card(teacher, "Workers")).to_contain_text("of 1 slot busy")
    await button(form, "Create the ladder").click()
    await says(form, "Week 1 is taking submissions")
    await fits(teacher)
    command = await form.get_by_label("Command").input_value()
    await form.get_by_label("Name", exact=True).fill("WEEK 1")
    await button(form, "Create the ladder").click()
    await says(form, "There is a ladder named Week 1 already")
    await teacher.locator(".ladder-list").get_by_role("link", name="Week 1").click()
    await expect(card(teacher, "Submissions")).to_contain_text("0 of 3 have handed in")
    return command


async def hand_in(a, b):
    for student in (a, b):
        await student.get_by_role("link", name="Week 1").wait_for()
        await fits(student)
        await is_whole(student.get_by_role("link", name="Week 1").locator("small"))
        await student.get_by_role("link", name="Week 1").click()
    box = card(a, "Hand in")
    await expect(box).to_contain_text(re.compile(r"16 Jan 2099, 0?2:00 GMT\+9"))
    await pick(box, write("broken.py", BROKEN))
    await says(box, "Submission 1 failed its check")
    await expect(box.get_by_label("Traceback")).to_contain_text(f"raise ValueError('{MARKUP}')")
    await fits(a)
    await pick(box, write("first.py", FIRST_MOVE))
    await says(box, "Submission 2 passed its check")

    for clutter in (".git/config", "__pycache__/bot.pyc", "env/pyvenv.cfg", "env/lib/other.py"):
        write(f"mine/{clutter}", "")
    write("mine/parts/last.py", "def last(moves):\n    return moves[-1]\n")
    bot = write(
        "mine/bot.py", "from parts.last import last\ndef choose(state, clock):\n    return last(state.moves())\n"
    )
    await drop(b.locator(".drop-zone"), bot.parent)
    await says(b, "Submission 1 passed its check")
    await fits(b)


async def study_a_loss(student, teacher):
    await student.get_by_role("link", name="My bot's results").click()
    await expect(card(student, "Results").get_by_role("link")).to_have_count(4, timeout=PLAYING_MS)
    await expect(student.get_by_role("img", name="Rating over time: #2 reached")).to_be_visible()
    await card(student, "Versions").get_by_text("Submission 1").click()
    await expect(student.get_by_label("Source of broken.py")).to_contain_text(MARKUP)
    await expect(student.get_by_label("Traceback")).to_contain_text("line 2")
    await fits(student)
    first = card(student, "Results").get_by_role("link").first
    await expect(first).to_contain_text("lost")
    await first.click()
    await expect(card(student, "Prints").get_by_role("listitem").first).to_contain_text(MARKUP)
    await expect(button(student, "Void this match")).to_have_count(0)
    await fits(student)

    await teacher.goto(student.url)
    await button(teacher, "Void this match").wait_for()
    await fits(teacher)
    await button(teacher, "Void this match").click()
    await expect(card(teacher, "Prints")).to_contain_text("This match is void")
    await teacher.go_back()


async def be_late(student, teacher):
    async def set_deadline(moment, name, news):
        await deadlines.get_by_label("New deadline").fill(moment)
        await deadlines.get_by_label("For", exact=True).fill(name)
        await button(deadlines, "Set the deadline").click()
        await says(deadlines, news)

    deadlines, box = card(teacher, "Deadline and extensions"), card(student, "Hand in")
    async with student.expect_file_chooser() as opened:
        await button(box, "Choose a file or a zip").click()
    await set_deadline("2020-01-15T17:00", "", "The deadline is now")
    await (await opened.value).set_files("first.py")
    await says(box, "This came after the deadline")
    await expect(box).to_contain_text("Ask your teacher for an extension")
    await fits(student)
    await set_deadline("2099-02-01T09:00", "student ł", "Student Ł may hand in until")
    await student.reload()
    await expect(box).to_contain_text("extended")
    await pick(box, write("hangs.py", HANGS_AFTER_AN_OPENING))
    await says(box, "Submission 2 passed its check")
    await student.reload()
    await expect(box).to_contain_text("You have reached the day's limit")
    await fits(student)


async def study_a_loss_on_time(student):
    await student.get_by_role("link", name="My bot's results").click()
    await student.get_by_role("link", name="forfeited").first.wait_for(timeout=PLAYING_MS)
    await fits(student)
    await student.get_by_role("link", name="forfeited").first.click()
    await expect(card(student, "Prints")).to_contain_text("Why your bot lost on time")
    await expect(student.get_by_label("Traceback")).to_contain_text('hangs.py", line 4')
    await fits(student)


async def grade(teacher):
    submissions = card(teacher, "Submissions")
    await button(teacher, "Pause").click()
    await expect(teacher.locator("h1")).to_contain_text("paused")
    await submissions.get_by_text("Hand in for a student").click()
    await submissions.get_by_label("Student", exact=True).fill("Student C")
    await pick(submissions, "mine")
    await says(submissions, "Submission 1 of Student C passed")
    await button(teacher, "Resume").click()
    await expect(submissions).to_contain_text("3 of 3 have handed in")
    await expect(teacher.locator("main")).to_contain_text(re.compile(r"\b(\d+) of \1 matches"), timeout=PLAYING_MS)
    await fits(teacher)
    with zipfile.ZipFile(await download(teacher, "Download all submissions")) as everything:
        assert sorted(name.rpartition("/")[2] for name in everything.namelist() if "Student C" in name) == [
            "bot.py",
            "last.py",
        ]
    await submissions.get_by_role("link", name="Student Ł").click()
    await card(teacher, "Versions").get_by_text("Submission 1").click()
    await expect(teacher.get_by_label("File").get_by_role("option")).to_have_count(2)
    await fits(teacher)
    await teacher.get_by_role("link", name="Back to the class").click()

    await card(teacher, "Final round").get_by_label("Pairs").fill("1")
    await teacher.get_by_label("All against all").check()
    await button(teacher, "Start the final round").click()
    await expect(teacher.locator("h1")).to_have_text("Week 1-finalfinished", timeout=PLAYING_MS)
    await fits(teacher)
    sheet = (await download(teacher, "Download the grades")).read_text(encoding="utf-8")
    assert sheet.startswith("\ufeffname,")
    rows = [(row["name"], row["games"]) for row in csv.DictReader(sheet[1:].splitlines())]
    assert sorted(rows) == [("Student A", "4"), ("Student C", "4"), ("Student Ł", "4")]
