from playwright.async_api import expect

NEW_PASSWORD = "a snail jousts a knight"


async def sign_in(tab, username, password):
    await tab.get_by_label("Username").fill(username)
    await tab.get_by_label("Password").fill(password)
    await tab.get_by_role("button", name="Sign in").click()


async def test_one_comes_by_link_sets_a_password_and_returns_with_it(open_tab, curator, console):
    tab = await open_tab(curator.create_sign_in_link())
    assert "link=" not in tab.url
    await tab.get_by_role("link", name=curator.username).click()
    await tab.get_by_label("New password").fill(NEW_PASSWORD)
    await tab.get_by_role("button", name="Set password").click()
    await expect(tab.get_by_text("Your password is set.")).to_be_visible()
    await tab.get_by_role("button", name="Sign out").click()
    await expect(tab.get_by_role("heading", name="Library", level=1)).to_be_visible()

    await tab.get_by_role("link", name="Sign in").click()
    await sign_in(tab, curator.username, "a wrong guess")
    await expect(tab.get_by_role("alert")).to_have_text("The username or the password is wrong.")
    assert "401" in console.pop()
    await sign_in(tab, curator.username, NEW_PASSWORD)
    await expect(tab.get_by_role("button", name="New document")).to_be_visible()
