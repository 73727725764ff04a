function x = insertionSort (x)
  for k = 2:numel (x)
    value = x(k);
    j = k - 1;
    while (j >= 1 && x(j) > value)
      x(j + 1) = x(j);
      j = j - 1;
    end
    x(j + 1) = value;
  end
end
