function tau = rankAgreement(a, b)
  % Kendall's tau: concordant minus discordant pairs, over all pairs.
  n = length(a);
  score = 0;
  for i = 1:n-1
    for j = i+1:n
      score = score + sign(a(i) - a(j)) * sign(b(i) - b(j));
    end
  end
  tau = score / max(n * (n - 1) / 2, 1);
end
