function g = sigmoid(z)
  g = (1 + e .^ -z) .^ -1;
end
