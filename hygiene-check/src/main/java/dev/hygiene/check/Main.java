package dev.hygiene.check;

import dev.hygiene.check.diagnose.DiagnoseCommand;
import java.util.Arrays;

/** The jar's entry point. The first argument is {@code diagnose}, or an optional {@code check}. */
public final class Main {
  private Main() {}

  /** Exits with 0 if there is no finding, 1 if there are findings, and 2 if it could not run. */
  public static void main(String[] args) {
    switch (args.length == 0 ? "" : args[0]) {
      case "diagnose" -> DiagnoseCommand.main(Arrays.copyOfRange(args, 1, args.length));
      case "check" -> CheckCommand.main(Arrays.copyOfRange(args, 1, args.length));
      default -> CheckCommand.main(args);
    }
  }
}
