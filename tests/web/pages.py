"""Finding things on the playground's page, and using them."""


def cell(page, board, name):
    return page.locator(f'#{board} [data-cell="{name}"]')


def names(cells):
    return cells.evaluate_all("cells => cells.map((cell) => cell.dataset.cell)")


def open_offered(page, name):
    page.click("#open")
    page.locator("#offered").get_by_text(name, exact=True).click()


def titles(page):
    page.click("#open")
    found = page.locator("#drafts strong").all_text_contents()
    page.keyboard.press("Escape")
    return sorted(found)


def reopen(page, title):
    page.click("#open")
    page.locator("#drafts").get_by_text(title, exact=True).click()


def stored(page):
    return page.evaluate("({ ...localStorage })")


def placed(page):
    return names(page.locator("#canvas .ship:not(.held)"))


def lose_answers(page, pattern, is_noticed):
    """The first such request reaches the server, and then the page's console says "lost".

    The page sees the request fail if that `is_noticed`, and otherwise waits for ever.
    """
    lost = []

    def lose(route):
        if lost:
            route.continue_()
            return
        lost.append(route)
        route.fetch()
        page.evaluate("console.log('lost')")
        if is_noticed:
            route.abort()

    page.route(pattern, lose)


def stroke(page, first, last):
    """As quick as can be: the mouse is seen only at the two ends."""
    cell(page, "canvas", first).hover()
    page.mouse.down()
    cell(page, "canvas", last).hover()
    page.mouse.up()


def shoot(page, expect, name):
    cell(page, "target", name).click()
    expect(page.locator("#game-status")).to_have_attribute("aria-busy", "false")


def shoot_anywhere(page, expect):
    shoot(page, expect, names(page.locator('#target [aria-label$="not shot"]'))[0])


def is_in_sight(element):
    """Whether all of it is in the window, with nothing over its middle and nothing cut off."""
    return element.evaluate("""(element) => {
        const { top, bottom, left, right } = element.getBoundingClientRect();
        const over = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
        const isWhole = element.scrollHeight <= element.clientHeight + 1;
        return top >= 0 && bottom <= innerHeight && element.contains(over) && isWhole;
    }""")


def scrolls_sideways(page):
    return page.locator("html").evaluate("(root) => root.scrollWidth > root.clientWidth")
