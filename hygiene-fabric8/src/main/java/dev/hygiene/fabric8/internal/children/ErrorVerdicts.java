package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.ready.Verdict;
import dev.hygiene.fabric8.error.WriteRefusedException;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import org.jspecify.annotations.Nullable;

/**
 * Turns an exception into a verdict for a condition. Its message is quoted only if it is known to
 * be the same at each attempt and to hold no secret. Otherwise each retry would rewrite the status.
 */
public final class ErrorVerdicts {
  private ErrorVerdicts() {}

  /**
   * The verdict for an exception of the library or the client.
   *
   * @param what the sentence that says what has failed, without its full stop
   */
  public static Verdict of(String what, Throwable error) {
    if (error instanceof WriteRefusedException || isOurRefusal(error)) {
      return new Verdict(Verdict.State.REFUSED, requireNonNullElse(error.getMessage(), what + "."));
    }
    if (!(error instanceof KubernetesClientException answer) || answer.getCode() <= 0) {
      return ofCall(what + ". The attempt", error);
    }
    return answer.getCode() == HttpURLConnection.HTTP_FORBIDDEN && answer.getStatus() != null
        ? Verdict.State.FAILED.of(
            what + ":",
            withoutUsage(answer.getStatus().getMessage())
                + ". Check the operator's role and the namespace's quota.")
        : Verdict.State.FAILED.of(
            what + ":",
            "the server answered " + answer.getCode() + ". If that lasts, see the operator's log.");
  }

  /** A quota's refusal ends in the namespace's present usage, which changes all the time. */
  private static String withoutUsage(@Nullable String message) {
    return String.valueOf(message).replaceFirst(", used: .*", "");
  }

  /** Whether {@link #of} can say more about this exception than its class. */
  public static boolean isKnown(Throwable error) {
    return error instanceof KubernetesClientException || isOurRefusal(error);
  }

  /**
   * Other code throws this class too, often with its input in the message, as in a number that
   * cannot be parsed.
   */
  private static boolean isOurRefusal(Throwable error) {
    StackTraceElement[] stack = error.getStackTrace();
    return error instanceof IllegalArgumentException
        && stack.length > 0
        && stack[0].getClassName().matches("dev\\.hygiene\\.(core|fabric8)\\..*");
  }

  /** The verdict for an exception of someone else's code, whose message may hold anything. */
  static Verdict ofCall(String call, Throwable error) {
    return Verdict.State.FAILED.of(
        call,
        "failed with "
            + error.getClass().getSimpleName()
            + ". If that lasts, see the operator's log.");
  }
}
