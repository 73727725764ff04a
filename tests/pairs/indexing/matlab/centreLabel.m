function out = centreLabel(label, width)
% Pad a label with dots to the given width. An odd dot goes on the right.
assert(width == fix(width), 'width must be an integer');
spare = max(width - length(label), 0);
left = floor(spare / 2);
out = [repmat('.', 1, left), label, repmat('.', 1, spare - left)];
end
