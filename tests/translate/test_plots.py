"""Plots and the prompt. Octave is the judge of what is drawn, and Matplotlib shows what stays."""

import io
import sys

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest

from pyoctave_ml import syntax
from pyoctave_ml.harness import check
from pyoctave_ml.translate.helpers.printing import mat2str
from pyoctave_ml.translate.names import HELPERS
from pyoctave_ml.translate.porting.assembling import helpers_module, helpers_used
from pyoctave_ml.translate.program import Module, Program
from tests.translate.kit import helper_module

_SIZES, _RNG = {"x": (1, 4), "y": (4, 1), "A": (4, 2), "Z": (3, 4)}, np.random.default_rng(3)
DATA = "".join(f"{name} = {mat2str(_RNG.random(size))};\n" for name, size in _SIZES.items())
# The check of a script compares each of these with what Octave is given.
SERIES = """
plot(x, y, 'r--o', 'LineWidth', 2, 'Color', [0 0.5 0]); plot(y); plot(sqrt(x), '-;fit;');
plot(x, y, 'k', x, 2 * y); plot(x, A); plot(x, A'); plot(A); plot(A, 2 * A); plot(x + 1i);
plot(x(1), y(1), 'redsquare'); style = {'b:', 'MarkerSize', 3}; plot(x, y, style{:});
semilogx(x, y); semilogy(y); loglog(x, A); line([0 1], x(1:2), 'Color', 'k'); line(x, A);
stairs(x, y, 'r'); stem(y); stem(exp(x)); errorbar(x, y, y / 9, 'o');
scatter(x, y, 15, [A, y], 'filled'); scatter(x, y, [], 'r', 'x'); scatter(x, y, 9, [1 0 0]);
bar(y); bar(x, y, 0.5, 'r'); barh(y);
plot3(x, y, y, 'r'); plot3(A, A, 2 * A); scatter3(x, y, x);
"""
# Matplotlib must take and render these.
LOOKS = r"""
figure(2); clf; subplot(2, 2, [1 2]); surf(1:4, 1:3, Z); view(30, 40); zlabel('z'); zlim([0 1]);
shading interp; lighting flat; material dull; camlight; rotate3d on; surfl(Z); surfc(Z);
subplot(223); mesh(Z); meshc(Z); waterfall(Z); axis([0 4 0 3 0 1]); text(1, 1, 1, 'a'); cla;
subplot(2, 2, 4); contour(1:4, 1:3, Z, [0.5 0.5], 'b'); contourf(Z, 3); contour(Z, x);
pcolor(Z); colorbar; caxis([0 1]); image(Z); imshow(Z); h = imagesc([0 1], [2 3], Z, [0 1]);
colormap(gray); colormap('jet'); colormap(1 - hot(5)); clim([0 2]); axis image off;
axis ij;
colormap([cool(2); bone(2); copper(2); pink(2); spring(2); summer(2); autumn(2); winter(2)]);
colormap(viridis); colormap(turbo); sgtitle('all'); drawnow; shg; daspect([1 1 1]);
pbaspect([1 1 1]);
f = figure; hist(y); hist(y, [0 0.5 1]); histogram(y, 3); bar(A); fill(x, y, 'r'); spy(Z);
quiver(x, y', x, y', 0); fplot(@(t) t ^ 2, [0 1], 99, 'r');
grid on; box off; axis square; axis tight;
title({'\theta_0 = 5$ or 6$', 'e^{-t} of my_name, \foo'}, 'FontSize', 9); xlabel('\mu_1');
ylabel('y');
legend({'a', 'b'}, 'Location', 'NorthWest'); legend('a', 'Location', 'east'); text(0, 0, '\pi');
xlim([0 1]); ends = ylim; ylim(ends); xticks([0 1]); xticklabels({'a', 'b'}); yticks(0);
yticklabels({'c'});
set(gca, 'XScale', 'linear', 'FontSize', 9); set(gcf, 'Color', 'w');
inset = axes('Position', [0.6 0.6 0.2 0.2]); area(y); patch(x, y, x(1:3)); axes(inset); plot(y);
C = colormap(jet(3));
print('-dpng', 'first'); saveas(gcf, 'second.png'); close(f);
"""
PROMPT = """
home; pkg load statistics; rmpath('a'); graphics_toolkit('gnuplot'); page_screen_output(0);
n = input('n? '); name = input('name? ', 's'); rest = input('more? ', 's'); pause;
fprintf(stderr, '%s', name); tic; toc
if n < 0, quit; end
exit(n);
"""
COVERED = " ".join(sorted(syntax.names_called(DATA + SERIES + LOOKS + PROMPT) | {"hold", "ishold"}))


def translated(text, folder, **functions):
    script = Module("script", "script", text)
    others = [Module(name, name, code) for name, code in functions.items()]
    program = Program(folder, [script, *others])
    for module in others:
        (folder / f"{module.name}.py").write_text(program.source(module).text)
    source = program.source(script)
    assert not source.gaps
    return source.text


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a script's translation, and return its text."""
    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(sys.modules, HELPERS, helper_module())

    def run(text, **functions):
        code = translated(text, tmp_path, **functions)
        exec(code, {})
        return code

    with plt.rc_context():
        yield run
    plt.close("all")


def heights():
    """Those of the lines that are left, in each axes of the current figure."""
    return [[line.get_ydata()[0] for line in axes.lines] for axes in plt.gcf().axes]


def test_lines_points_and_bars_are_octaves(tmp_path):
    (tmp_path / "drawing.m").write_text(DATA + SERIES)
    code = translated(DATA + SERIES, tmp_path)
    (tmp_path / f"{HELPERS}.py").write_text(helpers_module(helpers_used(code)))
    (tmp_path / "drawing.py").write_text(code)
    (tmp_path / "wrong.py").write_text(code.replace("2 * y", "3 * y"))
    for name, agrees in (("drawing.py", True), ("wrong.py", False)):
        report = check(tmp_path / name, against=tmp_path / "drawing.m", only="plots")
        assert report.exit_code == (not agrees), str(report)


def test_every_look_renders(run, tmp_path):
    run(DATA + LOOKS)
    assert plt.get_fignums() == [2]
    plt.gcf().canvas.draw()
    assert plt.imread(tmp_path / "first.png").std() > 0
    assert (tmp_path / "second.png").exists()


@pytest.mark.parametrize(
    ("text", "left", "is_plain"),
    [
        ("close all; plot(0, 1); plot(0, 2)", [[2]], True),
        ("plot(0, 1); hold on; plot(0, 2); hold off; title('a')", [[1, 2]], True),
        ("hold on; for k = 1:3, plot(0, k); end, hold off; plot(0, 4)", [[4]], True),
        ("for k = 1:3, plot(0, k); end", [[3]], True),
        ("hold on; plot(0, 1); figure; plot(0, 2); plot(0, 3)", [[3]], True),
        ("subplot(1, 2, 1); plot(0, 1); subplot(1, 2, 2); plot(0, 2)", [[1], [2]], True),
        ("for k = 1:3, plot(0, k); hold on; end", [[1, 2, 3]], False),
        (
            "for k = 1:3, if k > 1, hold on; continue; end, plot(0, k); end, plot(0, 4)",
            [[1, 4]],
            False,
        ),
        ("plot(0, 1); subplot(1, 2, 1); plot(0, 2)", [[2]], False),
        ("plot(0, 1); hold; plot(0, 2 * ishold); hold; line(0, 3)", [[1, 2, 3]], False),
        ("plot(0, 1); added(2); plot(0, 3); hold on; replaced(4)", [[3, 4]], False),
        ("plot(0, 1); added(2); replaced(3)", [[3]], True),
    ],
)
def test_a_plot_replaces_the_last_unless_it_is_held(run, text, left, is_plain):
    code = run(
        text,
        added="function added(y)\n  hold on; plot(0, y); hold off\nend",
        replaced="function replaced(y)\n  plot(0, y);\nend",
    )
    assert heights() == left
    assert ("oc." not in code) == is_plain, code


def test_a_line_with_no_x_counts_from_1(run):
    run("y = [5 6]; hold on; plot(y); plot(2 * [y 7])")
    assert [list(line.get_xdata()) for line in plt.gca().lines] == [[1, 2], [1, 2, 3]]


def test_an_image_lies_between_its_axes(run):
    run("imagesc([0 2], [10 20], [1 2 3; 4 5 6])")
    np.testing.assert_allclose(plt.gca().images[0].get_extent(), [-0.5, 2.5, 25, 5])


def test_labels_keep_their_words(run):
    run(r"xlabel('\theta_0 of my_name'); ylabel('$5 or $6')")
    assert plt.gca().get_xlabel() == r"$\theta_0$ of my_name"
    assert plt.gca().get_ylabel() == r"\$5 or \$6"


def test_data_that_is_set_through_a_handle_is_a_gap(tmp_path):
    script = Module("script", "script", "h = plot(1, 2);\nset(h, 'YData', 3);")
    assert list(Program(tmp_path, [script]).source(script).gaps) == [2]


def test_the_prompt(run, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO("3\nAda\n"))
    with pytest.raises(SystemExit, match="3"):
        run(PROMPT)
    printed = capsys.readouterr()
    assert printed.out.startswith("n? name? more? Elapsed time is ")
    assert printed.err == "Ada"
