function y = boxSmooth(x, width)
% Centred moving average, as long as x, with zeros assumed beyond the ends.
if width < 1 || width ~= fix(width)
  error('boxSmooth: width must be a positive integer');
end
y = conv(x, ones(1, width) / width, 'same');
end
