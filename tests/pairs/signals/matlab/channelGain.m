function [h, noisePower] = channelGain(tx, rx)
% Least-squares complex gain h in rx = h*tx + noise, from columns of pilots.
energy = real(tx' * tx);
if energy == 0
    error('The pilots carry no energy.');
end
h = (tx' * rx) / energy;
noisePower = mean(abs(rx - h * tx) .^ 2);
end
