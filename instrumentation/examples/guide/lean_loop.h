/* The interpreter's loop. lean.c and lean_counting.c each include it, with their own macros. */
long RUN(const unsigned char* code, long value) {
  ENTER();
  for (const unsigned char* pc = code;;) {
    COUNT(*pc);
    switch (*pc++) {
      case DECREMENT:
        --value;
        break;
      case LOOP:
        if (value > 0) {
          pc = code;
          JUMPED();
        }
        break;
      default:
        return value;
    }
  }
}
