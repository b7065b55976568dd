package dev.hygiene.core.internal.restart;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.tree.Text;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A weekly window in which rolls may begin, such as {@code Sat,Sun 02:00-04:00 Europe/Berlin}.
 *
 * @param days the days on which it opens
 * @param closes a time of the same day if it is after {@code opens}, and otherwise of the next day
 */
public record MaintenanceWindow(
    Set<DayOfWeek> days, LocalTime opens, LocalTime closes, ZoneId zone) {
  private static final Pattern FORM =
      Pattern.compile(
          "(?:([A-Za-z][A-Za-z, -]*) )?(\\d{1,2}):(\\d\\d) ?- ?(\\d{1,2}):(\\d\\d)(?: (\\S+))?");

  /**
   * Reads a window.
   *
   * @throws IllegalArgumentException with an example, if it is malformed
   */
  public static MaintenanceWindow parse(String text) {
    Matcher parts =
        FORM.matcher(text.replaceAll("[\\s\\p{Z}]+", " ").replaceAll("\\p{Pd}", "-").strip());
    try {
      if (!parts.matches()) {
        throw new DateTimeException("no window");
      }
      return new MaintenanceWindow(
          daysIn(requireNonNullElse(parts.group(1), "Mon-Sun")),
          timeOf(parts.group(2), parts.group(3)),
          timeOf(parts.group(4), parts.group(5)),
          ZoneId.of(requireNonNullElse(parts.group(6), "UTC")));
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "the maintenance window "
              + Text.value(text)
              + " is malformed. Write it like \"Sat,Sun 02:00-04:00 Europe/Berlin\"",
          e);
    }
  }

  /** How long it is until the window opens; empty while it is open. */
  public Optional<Duration> untilOpen(Instant now) {
    for (LocalDate day = LocalDate.ofInstant(now, zone).minusDays(1); ; day = day.plusDays(1)) {
      Instant start = day.atTime(opens).atZone(zone).toInstant();
      Instant end =
          day.plusDays(closes.isAfter(opens) ? 0 : 1).atTime(closes).atZone(zone).toInstant();
      if (days.contains(day.getDayOfWeek()) && now.isBefore(end)) {
        return now.isBefore(start) ? Optional.of(Duration.between(now, start)) : Optional.empty();
      }
    }
  }

  private static LocalTime timeOf(String hour, String minute) {
    return (hour + minute).equals("2400")
        ? LocalTime.MIDNIGHT
        : LocalTime.of(Integer.parseInt(hour), Integer.parseInt(minute));
  }

  private static Set<DayOfWeek> daysIn(String text) {
    Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);
    for (String range : text.split(",", -1)) {
      String[] ends = range.split("-", 2);
      DayOfWeek last = dayOf(ends[ends.length - 1]);
      for (DayOfWeek day = dayOf(ends[0]); day != last; day = day.plus(1)) {
        days.add(day);
      }
      days.add(last);
    }
    return days;
  }

  private static DayOfWeek dayOf(String text) {
    String name = text.strip().toUpperCase(Locale.ROOT);
    return Stream.of(DayOfWeek.values())
        .filter(day -> name.length() >= 3 && day.name().startsWith(name))
        .findFirst()
        .orElseThrow(() -> new DateTimeException("no day"));
  }
}
