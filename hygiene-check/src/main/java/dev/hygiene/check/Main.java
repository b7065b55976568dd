package dev.hygiene.check;

import dev.hygiene.check.diagnose.DiagnoseCommand;
import java.util.Arrays;

/** The jar's entry point: {@code diagnose} if that is the first argument, and else the check. */
public final class Main {
  private Main() {}

  /** Exits with 0 if there is no finding, 1 if there are findings, and 2 if it could not run. */
  public static void main(String[] args) {
    if (args.length > 0 && args[0].equals("diagnose")) {
      DiagnoseCommand.main(Arrays.copyOfRange(args, 1, args.length));
    } else {
      CheckCommand.main(args);
    }
  }
}
