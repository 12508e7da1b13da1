"""`make browsers`: the book in Firefox and in WebKit, from a server, from its zip and offline.

They are driven by Selenium, on Linux. docs/architecture.md says what to install.
"""

import glob
import json
import os
import re
import shutil
import subprocess

import pytest
from driving import COMMAND
from hosts import files_of, hosting, release
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from ensemble_lib.checks.homework import homework

os.environ["SE_OFFLINE"] = "true"  # Selenium is not to download browsers, nor to report its use


def program(*names):
    found = [path for name in names for path in [shutil.which(name), *glob.glob(name)] if path]
    assert found, f"{names[0]} is not installed. See “Tests” in docs/architecture.md."
    return found[0]


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    # As readers have it. The driver would give all files one origin, and so one storage.
    options.set_preference("security.fileuri.strict_origin_policy", True)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit():
    options = webdriver.WebKitGTKOptions()
    options.binary_location = program("/usr/lib*/*/webkit2gtk-*/MiniBrowser")
    options.add_argument("--automation")
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(program("WebKitWebDriver")))


class Window:
    def __init__(self, driver):
        self.driver = driver

    def until(self, condition):
        return WebDriverWait(self.driver, 180, 0.1).until(lambda _: condition())

    def all(self, selector, within=None):
        return self.until(lambda: (within or self.driver).find_elements(By.CSS_SELECTOR, selector))

    def centred(self, element):
        script = "arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})"
        self.driver.execute_script(script, element)
        return element

    def press(self, name, within):
        self.centred(within.find_element(By.XPATH, f".//button[.='{name}']")).click()

    def shows(self, element, text):
        self.until(lambda: text in element.get_property("textContent"))

    def type_body(self, cell, body):
        """Replace the function's body and press Shift+Enter. The editor does the indenting."""
        box = self.centred(self.all("textarea", cell)[0])
        span = re.search(r"(?s)def .*?:\n    (.*?)\n\n\ncheck", box.get_property("value")).span(1)
        script = "arguments[0].focus(); arguments[0].setSelectionRange(...arguments[1])"
        self.driver.execute_script(script, box, span)
        keys = body.replace("\n", Keys.RETURN).replace("«", Keys.BACKSPACE)
        ActionChains(self.driver).send_keys(keys).perform()
        ActionChains(self.driver).key_down(Keys.SHIFT).send_keys(Keys.RETURN).key_up(
            Keys.SHIFT
        ).perform()

    def slide_and_drag(self, figure):
        """For AdaBoost: go to rounds 7 and 1, then drag a ripe melon among the unripe."""
        slider, readout = (
            self.all("input[name=size]", figure)[0],
            self.all(".ef-readout", figure)[0],
        )
        self.centred(slider).send_keys(Keys.HOME, *[Keys.ARROW_RIGHT] * 6)
        self.shows(readout, "0 of 17")
        slider.send_keys(Keys.HOME)
        self.shows(readout, "3 of 17")
        self.press("Edit the data", figure)
        self.until(lambda: figure.get_attribute("data-live") == "ready")
        self.until(lambda: figure.get_attribute("aria-busy") == "false")
        self.centred(self.all(".ef-panels", figure)[0])
        centre = """const box = arguments[0].querySelector(arguments[1]).getBoundingClientRect();
            return [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)]"""
        moves = ActionChains(self.driver)
        pointer = moves.w3c_actions.pointer_action
        for number, then in [(1, pointer.pointer_down), (12, pointer.pointer_up)]:
            pointer.move_to_location(
                *self.driver.execute_script(centre, figure, f'[data-point="{number}"]')
            )
            then()
        moves.perform()
        self.shows(readout, "4 of 17")


@pytest.fixture(scope="module", params=[firefox, webkit])
def window(request):
    with request.param() as driver:
        driver.set_window_size(1200, 1000)
        yield Window(driver)


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    """The address of the zip's folder."""
    folder = tmp_path_factory.mktemp("zip") / "集成学习 第 8 章"
    subprocess.run([COMMAND, "zip", folder.with_name("book.zip")], check=True)
    shutil.unpack_archive(folder.with_name("book.zip"), folder)
    return folder.as_uri()


@pytest.fixture(params=["served", "unpacked"])
def root(request, book, unpacked):
    return unpacked if request.param == "unpacked" else book.removesuffix("/chapters")


def test_a_slider_and_a_drag(window, root):
    window.driver.get(f"{root}/index.html")
    window.slide_and_drag(window.all("[data-figure]")[0])


def test_a_slip_is_named_from_a_file_and_listed_after_a_reload(window, site):
    page = site / "chapters" / "practice.html"
    window.driver.get(f"{page.as_uri()}#problem-li-hang-8-1")
    fold = window.all("#problem-li-hang-8-1")[0]
    window.all(".eb-step", fold)
    for name in ("Hint", "Show the solution"):
        window.press(name, fold)
    alpha = window.all("input", window.all(".eb-step", fold)[1])[0]
    window.centred(alpha).send_keys("0.847", Keys.RETURN)  # ln(0.7 / 0.3), without the ½
    window.shows(window.all("[data-slip]", fold)[0], "½")
    window.driver.refresh()
    window.shows(window.all(".eb-mistake")[0], "½")


def test_a_lab_wrong_stopped_right_and_reloaded(window, root):
    window.driver.get(f"{root}/chapters/lab-adaboost.html")
    steps = window.all("[data-cell].tag_step")
    window.type_body(steps[0], "return D[h == f].sum()")
    window.shows(steps[0], "Fails")
    window.type_body(steps[0], "print(6 * 7)\nwhile True:\npass")
    window.shows(steps[0], "42")
    window.press("Stop", steps[0])
    window.shows(steps[0], "stopped")

    described = json.loads(window.all("#ensemble-page")[0].get_property("textContent"))["cells"]
    for step, solution in zip(steps, [c for c in described if c["solution"]], strict=False):
        body = re.search(r"(?s)def .*?:\n    (.*?)\n\n\ncheck", solution["source"])[1]
        unindented = body.replace("\n    return stumps", "\n«return stumps")
        window.type_body(step, re.sub(r"\n +", "\n", unindented))
        window.shows(step, "Holds")

    window.driver.refresh()
    window.shows(window.all(".eb-steps")[0], "5 of 5")
    last = next(cell["id"] for cell in described if "= yours_or_library(" in cell["source"])
    cell = window.all(f'[data-cell="{last}"]')[0]
    window.press("Run", cell)
    window.shows(cell, "your own model")
    window.slide_and_drag(window.all("[data-figure]", cell)[0])


def test_homework_from_the_zip_is_marked_and_kept(window, unpacked):
    window.driver.get(f"{unpacked}/chapters/homework.html")
    form, error = window.all(".eb-homework")[0], str(homework("2024B031").boosting.rounds[0].error)
    window.centred(window.all("input[type=text]", form)[0]).send_keys("2024B031", Keys.RETURN)
    window.shows(form, "Homework for 2024B031")
    window.centred(window.all(".eb-blank input", form)[0]).send_keys(error, Keys.RETURN)
    window.shows(form, "right: 1 of 11")
    window.driver.refresh()
    assert window.all(".eb-blank input")[0].get_property("value") == error


def test_a_table_of_ones_own_is_compared_from_the_zip(window, unpacked, tmp_path):
    rows = [f"{n},{n % 7},{'甲' if n < 20 else '乙'}" for n in range(40)]
    (table := tmp_path / "table.csv").write_text("\n".join(["a,b,等级", *rows]), "gb18030")
    window.driver.get(f"{unpacked}/chapters/13-real-data.html")
    form = window.centred(window.all(".eb-table")[0])
    window.all("[type=file]", form)[0].send_keys(str(table))
    window.shows(form, "“table.csv” is ready")
    window.press("Compare", form)
    window.shows(window.all("[data-run=done]")[0], "40 rows")


def test_from_the_zip_the_editions_share_work_or_the_page_says_that_they_do_not(window, unpacked):
    window.driver.get(f"{unpacked}/chapters/lab-bagging.html")
    window.type_body(window.all("[data-cell].tag_step")[0], "return 'mine'")
    apart = "keeps the work of each page apart" in window.all("#your-work")[0].text
    window.driver.get(f"{unpacked}/zh/chapters/lab-bagging.html")
    assert ("'mine'" in window.all(".tag_step textarea")[0].get_property("value")) != apart


def test_a_page_visited_once_and_then_the_whole_book_work_offline(window, site):
    files, driver = files_of(site), window.driver
    kept = "caches.match(arguments[0], { ignoreSearch: true }).then((one) => arguments[1](!!one))"

    def keep_all():
        window.until(lambda: driver.execute_script("return document.readyState") == "complete")
        window.all(".eb-keep > button")[0].click()
        window.shows(window.all(".eb-keep")[0], "is updated when you next visit")

    with hosting() as host:
        root = host.put("/book/", release(files, "old"))
        driver.get(start := f"{root}chapters/00-start.html")
        for page in (start, f"{root}index.html"):
            window.until(lambda page=page: driver.execute_async_script(kept, page))
        host.fail("cut")
        driver.get(root)
        window.shows(window.all(".ef-readout")[0], "of 17")
        driver.get(f"{root}zh/chapters/03-adaboost.html")
        window.shows(window.all("h1")[0], "尚未保存")

        host.fail(None)
        driver.get(start)
        keep_all()
        host.put("/book/", release(files, "new"))
        driver.refresh()
        current = f"{root}offline.json?current"
        mark = window.all("[name=ensemble-site]")[0].get_attribute("content").split()[0]
        read = "caches.match(arguments[0]).then((one) => one.json()).then(arguments[1])"
        window.until(lambda: driver.execute_async_script(read, current) == mark)
        host.fail("cut")
        driver.get(f"{root}zh/chapters/practice.html")
        window.all(".eb-step")
        assert driver.execute_script("return [...tags]") == ["new"]
        driver.get(start)
        window.slide_and_drag(window.all("[data-figure]")[0])
