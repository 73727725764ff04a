function [amp, f] = amplitudeSpectrum(x, fs)
%AMPLITUDESPECTRUM One-sided amplitude spectrum of a real signal sampled at fs.

N = length(x);
half = floor(N / 2) + 1;
X = fft(x(:));
amp = abs(X(1:half)) / N;

% DC and Nyquist have no mirror image, so they are not doubled
if mod(N, 2) == 0
    amp(2:end-1) = 2 * amp(2:end-1);
else
    amp(2:end) = 2 * amp(2:end);
end
f = (0:half-1)' * fs / N;
end
