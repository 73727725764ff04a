% Work through a day's bench measurements.
clear; close all;

%% Statistics
price = [12.5 9.9 14.2 11.0 10.4 13.1];
units = [3 1 2 5 2 4];
fprintf('Typical price: %.2f\n', weightedMedian(price, units));

dose = randn(12, 1);
response = 0.8 * dose + 0.5 * randn(12, 1);
fprintf('Kendall tau: %.3f\n', rankAgreement(dose, response));

readings = 20 + 2 * randn(10, 3);
[dev, centre] = meanDeviation(readings);
disp([centre; dev]);

actual    = [1 2 3 1 2 3 1 2 3 1];
predicted = [1 2 3 1 3 3 2 2 3 1];
result = scoreClassifier(actual, predicted);
disp(result.table);

%% Signals
fs = 100;
t = (0:49)' / fs;
x = sin(2 * pi * 7 * t) + 0.1 * randn(size(t));

adc = struct('lsb', 0.01, 'maxCode', 255);
[codes, clipped] = adcCodes(1.65 + x, adc);
fprintf('%d of %d samples clipped\n', sum(clipped), numel(codes));

y = addEcho(x, 5, 0.4);
energy = frameEnergy(y, 16, 8);
disp(energy');

disp(sampleAt(x, fs, [0.033; 0.127; 0.254; 0.401]));
