function power = spectrum (x)
  % The power at each frequency, after a moving mean.
  smooth = filter (ones (1, 3) / 3, 1, x - mean (x));
  power = abs (fft (smooth)) .^ 2;
end
