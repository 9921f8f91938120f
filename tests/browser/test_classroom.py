"""A lesson in the lab, with a real mouse and keyboard in JupyterLab."""

from playwright.sync_api import expect

BLUE, BLUE_ON_DARK = "rgb(0, 114, 178)", "rgb(61, 155, 224)"


def test_a_lesson_in_the_lab(notebook, page):
    notebook.open(["import slepwidget as sw; lab = sw.lab(sw.datasets.depression(), 'group'); lab"])
    lab = notebook.run(0).locator(".sw-lab")
    status, caption = lab.get_by_role("status"), lab.locator(".lab-caption")
    nodes = lab.locator(".lab-network g:has(> g > .dot)").last.locator(".dot")

    def press(name):
        lab.get_by_role("button", name=name, exact=True).click()

    def expect_groups(k):
        expect(status).to_contain_text(f"Groups {k}")
        page.wait_for_function(
            "([nodes, k]) => new Set(nodes.map((n) => getComputedStyle(n).fill)).size === k",
            arg=[nodes.element_handles(), k],
        )
        expect(lab.locator(".lab-matrix g:has(> .curve)").last.locator(".curve")).to_have_count(k)

    expect(status).to_have_text("Groups 4 Q 0.594 ARI 1.00")
    expect(nodes).to_have_count(32)
    expect_groups(4)
    expect(nodes.first).to_have_css("fill", BLUE)

    matrix = lab.locator(".lab-matrix image:visible")
    picture = matrix.get_attribute("href")
    press("Fuzzy c-means")
    k = lab.locator(".lab-k").get_by_role("slider")
    k.press("ArrowRight")
    expect(caption).to_contain_text("Clusters 3 and 4 coincide")
    expect_groups(5)
    expect(matrix).not_to_have_attribute("href", picture)
    expect(lab.locator(".lab-bars .curve")).to_have_count(5)

    press("WalkTrap")
    k.hover()
    page.mouse.down()
    page.mouse.move(0, k.bounding_box()["y"], steps=5)
    page.mouse.up()
    expect(status).to_have_text("Groups 1 Q 0.000 ARI 0.00")
    expect_groups(1)
    press("Best k")
    expect_groups(4)
    assert notebook.evaluate("lab.partition.method, lab.partition.k") == "('walktrap', 4)"

    press("Step through k-means")
    expect(caption).to_contain_text("at random")
    press("Next iteration")
    expect(caption).to_contain_text("Iteration 1: 16 nodes moved")

    press("Follow a random walk")
    expect(lab.locator(".lab-trap svg").first).to_be_visible()
    expect(lab.locator(".lab-scree svg").first).to_be_hidden()
    nodes.nth(8).click()
    expect(caption).to_contain_text("starts at node 9")
    lab.locator(".widget-play button").first.click()
    expect(caption).to_contain_text("After 2 steps from node 9")

    notebook.theme("dark")
    expect(nodes.first).to_have_css("fill", BLUE_ON_DARK)
    expect(matrix).to_have_count(1)

    page.set_viewport_size({"width": 716, "height": 1000})
    page.wait_for_function(
        "(lab) => lab.clientWidth < 700 && lab.scrollWidth <= lab.clientWidth",
        arg=lab.element_handle(),
    )
    assert (
        lab.locator(".lab-tree").bounding_box()["y"] > lab.locator(".lab-bars").bounding_box()["y"]
    )
