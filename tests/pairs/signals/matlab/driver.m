% Signals lab: a noisy tone, a step response, a mix and a radio channel
clear; close all; clc
randn('state', 7);

fs = 200;
t = (0:63) / fs;
x = sin(2*pi*12.5*t + 0.3) + 0.2 * randn(size(t));

figure; hold on
plot(t, x, 'k.');
for width = [3 5 9]
    plot(t, boxSmooth(x, width));
end
legend('raw', '3', '5', '9');

fprintf('%d zero crossings, %d peaks\n', countCrossings(x), sum(markPeaks(x, 0.5)));

[amp, f] = amplitudeSpectrum(x, fs);
figure; stem(f, amp); xlabel('Hz');
pause(1);

% Step response of the low-pass filter
stepInput = [0 0 0 1.2 0.9 1.1 1.0 0.8 1.05 0.95];
response = expSmooth(stepInput, 0.3)

% Two short 16-bit clips
voice = int16([1200 -3400 8100 15000 9200 -700 -12500 -6100]);
music = int16(6000 * sin(2*pi*(1:8) / 7));
mixed = mixTracks(voice, music);
fprintf('Peak level: %d\n', max(abs(mixed)));

% QPSK pilots through a flat channel
tx = [1+1i; 1-1i; -1+1i; -1-1i; 1+1i; -1+1i] / sqrt(2);
rx = (0.8 - 0.3i) * tx + 0.05 * complex(randn(6, 1), randn(6, 1));
[h, noisePower] = channelGain(tx, rx);
fprintf('Gain %.3f, phase %.3f rad, noise %.4f\n', abs(h), angle(h), noisePower);
