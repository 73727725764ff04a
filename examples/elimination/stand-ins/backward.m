function x = backward (U, y)
  x = U \ y;
end
