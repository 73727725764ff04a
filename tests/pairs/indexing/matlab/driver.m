% Bookkeeping for a small tournament
clear; close all; clc

disp(centreLabel('Results', 20));
disp(centreLabel('Spring league', 24));

% Who plays at which table in each round
players = [11 12 13 14 15 16];
for turn = 1:3
    disp(rotateLeft(players, turn));
end

scores = 100 * rand(1, 12);
[best, entry] = topScores(scores, 3);
fprintf('Entry %d scored %.1f\n', [entry; best]);

heats = makeBatches(scores, 4);
fprintf('Heat average %.1f\n', cellfun(@mean, heats));

% Days spent in each division
[division, days] = runLengths([1 1 1 2 2 3 3 3 3 4 4])

disp('Press a key for the hall plan');
pause

hall = logical([1 1 0 1; 0 1 1 1; 1 0 1 0]);
seats = numberCells(hall)

photo = uint8(255 * rand(8, 10));
badge = cropCentre(photo, 4);
figure;
imagesc(badge); colormap(gray); title('Badge');
