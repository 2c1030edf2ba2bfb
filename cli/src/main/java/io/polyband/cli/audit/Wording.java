package io.polyband.cli.audit;

import io.polyband.audit.Auditor.Summary;
import io.polyband.audit.Auditor.Window;
import io.polyband.audit.Finding.FalseStretch;
import io.polyband.audit.Finding.MissedAlert;
import io.polyband.audit.Finding.Stretch;
import io.polyband.audit.Finding.UncheckedStretch;
import io.polyband.audit.Finding.Worst;
import io.polyband.cli.shell.Terminal;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;

/** An audit's findings in words. They hold users' text as it is. */
final class Wording {
    private Wording() {}

    static String of(FalseStretch found) {
        Worst worst = found.worst();
        String claim = Double.isNaN(worst.value()) ? "no value" : number(worst.value()) + " ± " + number(worst.error());
        String truth = Double.isNaN(worst.trueValue()) ? "undefined" : number(worst.trueValue());
        String what = switch (worst.falsehood()) {
            case OUTSIDE_ERROR, UNDEFINED -> "it said " + claim + ", and the true value was " + truth;
            case WRONG_VERDICT -> "it gave an alert the wrong verdict, and the true value was " + truth;
            case ABOVE_BOUND -> "it called " + claim + " ok, which is above the bound";
        };
        return "False: %s %s. At %s %s.%s"
                .formatted(
                        found.query(),
                        of(found.stretch()),
                        Terminal.time(worst.ts()),
                        what,
                        found.late() ? " A tick came late." : "");
    }

    static String of(MissedAlert found) {
        return "Missed: the alert %s of %s %s. The true value was %s %s, and reached %s."
                .formatted(
                        found.alert().name(),
                        found.query(),
                        of(found.stretch()),
                        found.alert().above() ? "above" : "below",
                        number(found.alert().threshold()),
                        number(found.peak()));
    }

    static String of(UncheckedStretch found) {
        String why = switch (found.obstacle()) {
            case TICKS_GONE -> "Ticks that it may rest on are gone, or were not read by the job";
            case DEFINITION_GONE -> "Its definition of that time is neither in the file nor on the queries topic";
            case NO_RESULT -> "No result is known to stand for that time";
            case UNDECIDABLE -> "The ticks leave it open whether the formula is defined";
        };
        return "Unchecked: %s %s. %s.".formatted(found.query(), of(found.stretch()), why);
    }

    /** What was checked, what was {@code found}, and what the job had claimed. */
    static String of(Summary summary, Window judged, String found) {
        BigDecimal percent = BigDecimal.valueOf(summary.okShare()).movePointRight(2);
        return "Checked %s from %s to %s: %s. The status was ok for %s%% of the values."
                .formatted(
                        count(summary.checked(), "true value"),
                        Terminal.time(judged.from()),
                        Terminal.time(judged.to()),
                        found,
                        percent.setScale(2, RoundingMode.DOWN)
                                .stripTrailingZeros()
                                .toPlainString());
    }

    static String count(long number, String noun) {
        String plural = noun.endsWith("ch") ? "es" : "s";
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : plural);
    }

    private static String of(Stretch stretch) {
        return "from " + Terminal.time(stretch.from()) + " to " + (stretch.ongoing() ? "the end, " : "")
                + Terminal.time(stretch.to());
    }

    private static String number(double value) {
        boolean isOrdinary = value == 0 || (Math.abs(value) >= 1e-6 && Math.abs(value) < 1e15);
        return isOrdinary ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString() : Double.toString(value);
    }
}
