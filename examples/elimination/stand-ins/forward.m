function y = forward (L, b)
  y = L \ b;
end
