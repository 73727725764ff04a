function [L, U, p] = factorise (A)
  [L, U, p] = lu (A, "vector");
  p = p(:);
end
