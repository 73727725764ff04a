function [codes, clipped] = adcCodes(volts, adc)
% ADCCODES  Model of a truncating, signed converter.
%   adc.lsb      volts per count
%   adc.maxCode  largest count of either sign
raw = fix(volts / adc.lsb);
clipped = abs(raw) > adc.maxCode;
codes = max(min(raw, adc.maxCode), -adc.maxCode);
end
