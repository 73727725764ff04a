function energy = frameEnergy(x, frameLen, hop)
% Short-time energy of every complete frame.
starts = 1:hop:numel(x) - frameLen + 1;
energy = zeros(numel(starts), 1);
for k = 1:numel(starts)
    frame = x(starts(k):starts(k) + frameLen - 1);
    energy(k) = sum(frame .^ 2);
end
end
