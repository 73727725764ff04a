function g = sigmoidGradient (z)
  % g = sigmoidGradient (z)
  %
  % The slope of the sigmoid at each element of z.

  h = sigmoid (z);
  g = h .* (1 - h);
end

%!assert (sigmoidGradient ([0 log(3); -Inf Inf]), [1/4 3/16; 0 0], eps)
