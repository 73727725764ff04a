%% Field trial: yields, marks and a taste panel
clear; close all; clc

yield = [41.2 39.8 44.1 40.5 42.7 38.9 43.3 41.9 40.1 67.4 ...
         42.2 39.4 43.8 41.6 40.9 42.5 39.1 44.6 41.4 40.7];

%% Location
for percent = [10 20 40]
  fprintf('%d%% trimmed mean: %.2f\n', percent, trimmedMean(yield, percent));
end

opts.threshold = 3;
opts.minScale = 0.1;
suspect = flagOutliers(yield, opts);
fprintf('%d suspect plot(s)\n', sum(suspect));

%% By variety
variety = {'barley', 'barley', 'oats', 'rye', 'oats', 'rye', 'barley', 'rye'};
[means, names] = groupMeans(yield(1:8), variety);
for k = 1:numel(names)
  fprintf('%-8s %.2f\n', names{k}, means(k));
end

fprintf('Paused. Press enter to continue.\n');
pause;

%% Simulated soil samples
soil = randn(30, 3) .* [0.4 5 2] + [6.5 30 12];
summary = columnSummary(soil)
acidityRank = averageRanks(soil(:, 1));

edges = -2:0.5:2;
counts = binCounts(randn(1, 60), edges);
figure;
bar(edges(1:end-1) + 0.25, counts);
xlabel('z'); ylabel('count');

%% Taste panel
[favourite, votes] = mostCommon([3 1 4 3 2 3 5 4 3 1 2 3]);
fprintf('Loaf %d wins with %d votes\n', favourite, votes);
