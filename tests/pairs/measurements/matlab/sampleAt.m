function y = sampleAt(x, fs, times)
  % Read a signal sampled at fs Hz at arbitrary times, in seconds.
  t = (0:numel(x) - 1) / fs;
  y = interp1(t, x, times, 'linear', 'extrap');
end
