"""Each page of R's default device comes back as an image."""

import struct

import pytest

GGPLOT = "ggplot2::ggplot(cars, ggplot2::aes(speed, dist)) + ggplot2::geom_point()"


def sizes(reply):
    return [struct.unpack(">II", image[16:24]) for image in reply.images]


@pytest.mark.parametrize(
    ("code", "count"),
    [
        ("plot(cars); lines(cars); title('one page')", 1),
        ("for (i in 1:3) plot(1)", 3),
        ("par(mfrow = c(1, 2)); for (i in 1:3) plot(i)", 2),
        ("plot(1); par(new = TRUE); plot(2)", 1),
        ("plot(lm(dist ~ speed, cars))", 4),
        ("par(ask = TRUE); plot(1); plot(2)", 2),
        ("for (i in 1:2) { plot(i); dev.off() }", 2),
        ("plot(1); dev.new(); plot(2)", 2),
        ("grid::grid.circle(); grid::grid.newpage(); grid::grid.text('a')", 2),
        ("par(mfrow = c(2, 2))", 0),
        ("grid::convertWidth(grid::stringWidth('measured'), 'in')", 0),
        ("plot(1); stop('no')", 1),
        ("plot(1); unlink(tempdir(), recursive = TRUE); plot(2); plot(3)", 2),
    ],
)
def test_there_is_one_image_for_each_page(console, code, count):
    console.r(code).plots(count).lacks("[waiting")
    console.r("1").plots(0)


@pytest.mark.parametrize("code", [GGPLOT, "lattice::xyplot(dist ~ speed, cars)"])
def test_ggplot2_and_lattice_plots_come_back_once(client, code):
    client.r(code).plots(1)
    client.r(code).plots(1)
    client.r("dev.off()").plots(0)


def test_images_and_text_keep_their_order(console):
    reply = console.r("for (i in 1:2) { plot(i); cat('drew', i, '\\n') }")
    assert [part["type"] for part in reply.content][:4] == ["text", "image", "text", "image"]


def test_a_closed_page_comes_before_the_text_that_follows(console):
    reply = console.r("cat('a;\\n'); plot(1); invisible(dev.off()); cat('b\\n'); plot(2) # c; d")
    assert [part["type"] for part in reply.content] == ["text", "image", "text", "image"]


def test_a_page_comes_again_only_when_it_has_changed(console):
    first = console.r("plot(cars)").plots(1)
    console.r("par(mar = c(1, 1, 1, 1)); dev.cur()").plots(0)
    assert console.r("abline(h = 50)").plots(1).images != first.images
    console.r("par(mfrow = c(1, 2)); plot(1)").plots(1)
    console.r("plot(2)").plots(1)
    console.r("dev.off()").plots(0)


def test_a_plot_shows_before_a_question_about_it(console):
    console.r("plot(1); readline('Good? ')").plots(1).has("[waiting for stdin")
    console.send(stdin="yes\n").plots(0)


@pytest.mark.parametrize(("device", "magic"), [("png", "PNG"), ("pdf", "PDF")])
def test_file_devices_write_files_and_return_no_image(console, device, magic):
    console.r(f"plot(1); dev.off(); f <- tempfile(); {device}(f)").plots(1)
    console.r("plot(2); names(dev.cur())").plots(0).has(device)
    console.r("dev.off(); rawToChar(readBin(f, 'raw', 4)[2:4])").plots(0).has(magic)


def test_showing_a_plot_leaves_the_current_device_alone(console):
    console.r("plot(1); pdf(NULL)").plots(1)
    console.r("names(dev.cur()); length(dev.list())").has("pdf", "[1] 2")


def test_ggsave_writes_a_file_and_returns_no_image(client):
    reply = client.r(f"f <- tempfile(fileext = '.png'); ggplot2::ggsave(f, {GGPLOT}); file.size(f)")
    assert int(reply.plots(0).text.split("[1] ")[1]) > 1000


def test_showing_a_plot_draws_no_random_numbers(console):
    console.r("set.seed(1); grid::grid.record(grid::grid.circle(r = runif(1)), list())")
    console.r("drawn <- runif(1); set.seed(1); drawn == runif(2)[2]").has("TRUE")


def test_options_set_the_size_of_the_next_page(console):
    assert sizes(console.r("plot(1)")) == [(800, 600)]
    options = "console.plot.width_in = 5, console.plot.height_in = 4, console.plot.dpi = 60"
    assert sizes(console.r(f"options({options}); layout(t(1:2)); plot(1); plot(2)")) == [(300, 240)]
    assert sizes(console.r("dev.new(width = 4, height = 3); plot(1)")) == [(240, 180)]


def test_a_bad_size_option_is_named(console):
    console.r("options(console.plot.dpi = 'high'); plot(1)").has("console.plot.dpi").plots(0)


def test_a_large_plot_is_scaled_to_the_image_limits(client):
    client.r("options(console.plot.width_in = 40, console.plot.height_in = 20)")
    assert sizes(client.r("plot(1)")) == [(2000, 1000)]
    noise = "grid::grid.raster(array(runif(6e6), c(1000, 2000, 3)), interpolate = FALSE)"
    reply = client.r(f"grid::grid.newpage(); {noise}; grid::grid.newpage()").plots(1)
    assert len(reply.images[0]) <= 3_000_000
