function p = advanceChain(p0, P, steps)
  ## Distribution (a row) of a Markov chain after a number of steps.
  p = p0 * P ^ steps;
endfunction
