"""The page of --replay, as Chromium shows it."""

import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

HOSTILE = '// </script><script>document.title = "ran"</script> <!-- <img src=x> &lt; \\u003c é'
PROGRAM = f"""{HOSTILE}
#include <stdlib.h>
__global__ void reverse(float *x, int *total, bool waits, int shift, int rounds)
{{
    __shared__ float tile[64];
    const int t = threadIdx.x, i = blockIdx.x * 64 + t;
    tile[t] = x[i];
    if (waits)
        __syncthreads();
    float v = tile[63 - t];
    if (t < 40 && t % 2 == 0)
        atomicAdd(total, 3);
    v += 100 * __shfl_xor_sync(~0u, v, 1);
    for (int round = 0; round < rounds; round++)
        ((volatile float *)x)[i] = v;
    x[i + (blockIdx.x + 1 == gridDim.x ? shift : 0)] = v;
}}
int main(int, char **argv)
{{
    const int blocks = atoi(argv[1]);
    float *host = (float *)malloc(blocks * 256), *x;
    int *total;
    for (int i = 0; i < blocks * 64; i++)
        host[i] = i;
    cudaMalloc(&x, blocks * 256);
    cudaMalloc(&total, 4);
    cudaMemset(total, 0, 4);
    cudaMemcpy(x, host, blocks * 256, cudaMemcpyHostToDevice);
    reverse<<<blocks, 64>>>(x, total, atoi(argv[2]), atoi(argv[3]), atoi(argv[4]));
    cudaFree(x);
    cudaFree(total);
}}
"""


@pytest.fixture
def show(browser, tmp_path):
    errors = []

    def show(command, *arguments, status=0):
        file = tmp_path / "replay.html"
        ran = subprocess.run([ROOT / "course", command, "--replay", file, *arguments], check=False)
        assert ran.returncode == status
        page = browser.new_page()
        fetched = []
        page.on("request", lambda request: fetched.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(file.as_uri())
        assert fetched == [file.as_uri()]
        return page

    yield show
    assert errors == []


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """Saved as Windows would, under a name that is markup."""
    file = tmp_path_factory.mktemp("program") / "a <b>&'.cu"
    file.write_bytes(PROGRAM.replace("\n", "\r\n").encode())
    return file


@pytest.fixture
def simulate(show, source):
    def simulate(blocks=1, waits=1, shift=0, rounds=0, status=0):
        return show("sim", source, "--", *map(str, (blocks, waits, shift, rounds)), status=status)

    return simulate


@pytest.fixture
def check(show, tmp_path):
    def check(step, right, wrong, *size):
        day, rest = step.split("/", 1)
        (solution,) = ROOT.glob(f"{day}_*/{rest}_*.cu")
        file = (tmp_path / step).with_name(solution.name)
        file.parent.mkdir(parents=True)
        assert right in solution.read_text()
        file.write_text(solution.read_text().replace(right, wrong))
        if size:
            return show("run", file, *size, status=1)
        return show("check", step, file, "--backend", "sim", status=1)

    return check


def current_line(page):
    return int(page.locator(".line.current .number").text_content())


def go_to_access(page, number):
    """The next step of that line which moves data."""
    for _ in range(10):
        page.locator(".line").nth(number - 1).click()
        if page.locator("#step .lanes").count() > 0:
            return
    raise AssertionError(f"line {number} moves no data")


def lanes_row(page, name):
    rows = page.locator("#step .lanes").last.locator(
        "tr", has=page.locator(f"th:text-is('{name}')")
    )
    return rows.locator("td").all_text_contents()


def cells(page, array):
    return page.locator("#arrays section", has_text=array).locator(".grid td")


def test_one_block_step_by_step(simulate):
    page = simulate()
    assert page.locator(".line code").all_text_contents() == PROGRAM.splitlines()
    assert page.locator("#file").text_content().endswith("a <b>&'.cu")
    assert page.title() == "Replay of Your program"
    assert page.locator("img, b, .report").count() == 0

    go_to_access(page, 7)
    assert lanes_row(page, "value") == [str(i) for i in range(32)]
    assert cells(page, "tile").all_text_contents() == [*map(str, range(32)), *[""] * 32]
    assert "not started" in page.locator("#warps tr").nth(1).text_content()

    page.keyboard.press("Shift+ArrowRight")
    assert "The barrier at line 9 opens" in page.locator("#step").text_content()
    assert cells(page, "tile").all_text_contents() == [str(i) for i in range(64)]
    page.locator("#back").click()
    assert page.locator("#warps tr", has_text="at the barrier").count() == 2

    page.locator("#follow").select_option("1")
    go_to_access(page, 12)
    assert page.locator("#warps tr.current .lane.active").count() == 4
    assert lanes_row(page, "lane") == ["0", "2", "4", "6"]
    assert cells(page, "total").all_text_contents() == ["60"]

    go_to_access(page, 13)
    assert lanes_row(page, "from lane")[:4] == ["1", "0", "3", "2"]
    assert lanes_row(page, "gets")[:4] == ["30", "31", "28", "29"]

    page.locator("#follow").select_option("")
    page.locator("#forward-barrier").click()
    assert cells(page, "x ").first.text_content() == str(63 + 100 * 62)
    for _ in range(2):
        page.keyboard.press("Shift+ArrowLeft")
    assert page.locator("#position").text_content().startswith("step 1 of")
    assert cells(page, "x ").nth(5).text_content() == "5"

    cells(page, "tile").nth(3).click()
    writer, reader = page.locator("#cell tr").all()
    assert writer.locator("td").all_text_contents() == [
        "block 0, thread 3",
        "writes 3",
        "at line 7",
        "after 0 barriers",
    ]
    assert reader.locator("td").all_text_contents() == [
        "block 0, thread 60",
        "reads 3",
        "at line 10",
        "after 1 barrier",
    ]
    reader.locator("button").click()
    assert current_line(page) == 10
    assert "Warp 1" in page.locator("#step h2").text_content()


def test_a_crash_of_the_host_still_gets_its_page(show, tmp_path):
    file = tmp_path / "crash.cu"
    file.write_text(PROGRAM.replace("cudaFree(x);", "return (int)x[0];"))
    page = show("sim", file, "--", "1", "1", "0", "0", status=1)
    assert "following a device pointer" in page.locator(".report").text_content()
    assert page.locator("#replay").is_visible()


def test_a_race_is_its_two_accesses(simulate):
    page = simulate(waits=0, status=1)
    earlier, later = page.locator(".report").first.locator("button").all()
    assert current_line(page) == 7
    assert "thread 32 writes element 32 of tile at line 7" in later.text_content()
    assert "thread 31 reads element 32 of tile at line 10" in earlier.text_content()
    assert "element 32 of tile" in page.locator("#cell h2").text_content()
    earlier.click()
    assert current_line(page) == 10
    assert page.locator("#step td.blamed").text_content() == "31"


def test_a_long_run_is_cut_and_opens_at_its_report(simulate):
    page = simulate(blocks=3, shift=64, rounds=8000, status=1)
    notices = " ".join(page.locator(".notice").all_text_contents())
    assert "20000 events" in notices
    assert "leaves out 1 block" in notices
    assert "only its start and its end" in notices
    assert page.locator("#block option:checked").text_content().endswith("block 2")
    assert current_line(page) == 16
    assert page.locator("#step td.outside").first.text_content() == "192"


def test_check_opens_at_the_wrong_output(check):
    page = check("day17/transpose/03", "conjugate(tile[x][y])", "conjugate(tile[x][y < 5 ? y : 0])")
    assert "failing shape 1x6" in page.locator("h1").text_content()
    assert (
        "row 5, column 0 has what belongs at row 0, column 0"
        in page.locator(".report").text_content()
    )
    assert "job.out[" in page.locator(".line.current").text_content()
    assert cells(page, "the output").nth(5).get_attribute("class").split()[-2:] == [
        "wrong",
        "chosen",
    ]
    assert page.locator(".grid td.wrong").count() == 1
    assert "should have" in page.locator("#cell").text_content()


def test_a_report_is_shown_at_its_smallest_shape(check):
    page = check("day17/transpose/03", "__syncthreads();", "")
    assert "failing shape 1x2" in page.locator("h1").text_content()
    assert page.locator(".report button").count() == 2


def test_the_writer_of_a_wrong_output_is_kept_in_a_long_run(check):
    page = check(
        "day15/fwt/04",
        "y[i] = a + b;",
        "y[i] = a + b + (s == 13 && pair == 8000);",
        "--size",
        "14",
        "--batch",
        "1",
    )
    assert "failing shape 1x2^14" in page.locator("h1").text_content()
    assert "leaves out" in page.locator(".notice").text_content()
    assert (
        page.locator("#block option:checked").text_content()
        == "launch 14, stage<<<32, 256>>>, block 31"
    )
    assert "element 8000 of the output" in page.locator("#cell h2").text_content()


def test_an_output_on_the_host_is_followed_to_the_device(check):
    page = check("day15/basics/03", "b[column]", "b[threadIdx.x]")
    assert page.locator("#block option:checked").text_content().endswith("block 1")
    assert "element 32 of device_sum" in page.locator("#cell h2").text_content()
    assert page.locator(".grid td.wrong").count() == 1


def test_two_calls_of_one_function_are_told_apart(check):
    page = check("day16/fwt/04", "(v, transposed, t)", "(v, t, transposed)")
    assert "a barrier would not make the result right" in page.locator(".report").text_content()
    earlier, later = page.locator(".report button").all_text_contents()
    assert earlier.endswith("(called from 70)")
    assert later.endswith("(called from 68)")


def test_a_file_that_does_not_compile_has_its_error(check):
    page = check("day17/transpose/03", "__syncthreads();", '#error "</script><b>"')
    assert "</script><b>" in page.locator(".report").text_content()
    assert not page.locator("#replay").is_visible()


def test_run_shows_a_tile_as_a_matrix(show):
    page = show("run", "day17/transpose/03", "--size", "3x4")
    page.keyboard.press("Shift+ArrowRight")
    tile = page.locator("#arrays section", has_text="tile")
    assert tile.locator("input").input_value() == "33"
    filled = [text for text in cells(page, "tile").all_text_contents() if text]
    assert filled == cells(page, "the input").all_text_contents()
    assert len(filled) == 12


def test_stage_that_is_released_too_soon(check):
    page = check(
        "day18/hopper/04", "if (turn > 0)\n            release(r, turn - 1)", "release(r, turn)"
    )
    assert "released too soon" in page.locator(".report").text_content()
    assert "TMA will write" in page.locator("#step").text_content()

    page.get_by_text("The earlier access").click()
    assert "wgmma reads" in page.locator("#step").text_content()
    accesses = page.locator("#cell tr")
    assert "TMA for thread 128" in accesses.first.text_content()
    assert accesses.filter(has_text="wgmma for thread").count() > 0

    accesses.filter(has_text="writes").first.get_by_text("TMA for").click()
    assert "lands" in page.locator("#step h2").text_content()
    assert "TMA writes 16384 bytes of" in page.locator("#step").text_content()
