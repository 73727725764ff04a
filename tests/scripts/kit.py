"""A small assignment in both languages, and ways to change it."""

import json

MARKS_M = """\
clear all; close all; clc
marks = load('marks.txt');
bonus = 2.5;
n = numel(marks);
total = 0;
for i = 1:n
  term = marks(i) + bonus;
  total = total + term;
end
meanMark = total / n;
spread = deviation(marks);
table = [marks(1:2), marks(3:4) / 7]
fprintf('Part 1: the mean of %d marks is %.2f\\n', n, meanMark);
figure; h = plot(marks, 'r--', 'LineWidth', 2); hold on
set(h, 'Color', 'k');
scatter(gca, marks, sqrt(marks), 25, 'filled');
bar([1 2], [meanMark, 1]);
hist(marks);
grade = @(mark) mark > 40;
"""
MARKS_PY = """\
import numpy as np
import matplotlib.pyplot as plt
from tools import deviation
marks = np.loadtxt("marks.txt")
bonus = 2.5
n = len(marks)
total = 0
for i in range(n):
    term = "anything"
    total += marks[i] + bonus
mean_mark = total / n
spread = deviation(marks)
print(np.column_stack([marks[:2], marks[2:4] / 7]))
print(n, "marks, exercise 3, mean:", mean_mark)
fig, ax = plt.subplots()
ax.bar(["mean", "one"], [mean_mark, 1])
ax.plot(marks, np.sqrt(marks), "o")
plt.plot(marks)
plt.hist(marks)
plt.show()
open("out.txt", "x").close()
"""
SOLUTION = {
    "hw1.m": MARKS_M,
    "deviation.m": "function s = deviation(x)\n  s = std(x);\nend\n",
    "marks.txt": "61.5\n47.25\n80.1\n33.3\n70\n",
}
PORT = {
    "hw1.py": MARKS_PY,
    "tools.py": "def deviation(x):\n    return x.std(ddof=1)\n",
    "marks.txt": SOLUTION["marks.txt"],
}


def folder_of(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def changed(text, old, new):
    assert old in text
    return text.replace(old, new)


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})
