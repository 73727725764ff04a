function pyoctave_send (stream, frame)
  fwrite (stream, sizeof (frame), "uint64");
  fwrite (stream, frame, class (frame));
  fflush (stream);
end
