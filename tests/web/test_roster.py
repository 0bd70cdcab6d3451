import pytest

pytestmark = [pytest.mark.browser, pytest.mark.timeout(600)]


async def test_a_roster_is_checked_and_its_rating_column_chosen(visit, new_guest, make_admin):
    admin = await make_admin(await new_guest("Olive"))
    created = await admin.tournament.create_tournament(name="Open", settings={"cardboard": True})
    olive = await visit(client=admin)
    await olive.open(f"/tournament/{created.tournament.id}")
    await olive.click("Upload a roster")
    text = b"Spring Open\nName,Skill,<b>Club\nAnn,1850,York\n"
    file = {"name": "roster.csv", "mimeType": "text/csv", "buffer": text}
    await olive.page.get_by_label("Roster file").set_input_files(file)
    await olive.click("Check the file first")
    await olive.sees("No ratings were read.")
    await olive.sees("Columns not used: “Skill”, “<b>Club”.")
    await olive.fill("Heading over the ratings", "Skill")
    await olive.click("Enter these players")
    await olive.sees("Ratings are from “Skill”.")
    await olive.page.get_by_text("Rows not used: 1").click()
    await olive.sees("Row 1 (above the header): Spring Open")
