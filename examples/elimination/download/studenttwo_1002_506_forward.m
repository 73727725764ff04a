function y = forward (L, b)
  y = zeros (size (b));
  for i = 1:length (b)
    y(i) = b(i) - L(i, :) * y;
  end
end
