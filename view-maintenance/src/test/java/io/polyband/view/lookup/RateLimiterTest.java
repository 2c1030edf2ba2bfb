package io.polyband.view.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;

class RateLimiterTest {
    private static final Duration SPAN = Duration.ofMinutes(15);

    /** A gap that is a multiple of 7 stands for a crash, after which only the last saved state is left. */
    @Property(seed = "3", tries = 200)
    void noSpanHoldsMoreThanTheLimitEvenThroughCrashes(
            @ForAll @IntRange(min = 1, max = 40) int limit,
            @ForAll @Size(max = 200) List<@IntRange(max = 60_000) Integer> gaps) {
        RateLimiter limiter = new RateLimiter(limit, SPAN);
        byte[] saved = limiter.save(0);
        List<Long> sent = new ArrayList<>();
        long now = 0;
        for (int gap : gaps) {
            now += gap;
            if (gap % 7 == 0) {
                limiter = new RateLimiter(limit, SPAN);
                limiter.restore(saved, now);
            }
            now = limiter.nextPermit(now);
            if (limiter.reserve()) {
                saved = limiter.save(now);
            }
            limiter.started();
            limiter.ended(now);
            sent.add(now);
        }
        Statistics.collect(sent.size() > limit);
        Statistics.coverage(pastLimit -> pastLimit.check(true).count(count -> count >= 50));
        for (int i = limit; i < sent.size(); i++) {
            assertThat(sent.get(i) - sent.get(i - limit)).isGreaterThan(SPAN.toMillis());
        }
    }

    @Test
    void theWholeLimitMayGoInOneBurstAndComesBackAfterTheSpan() {
        RateLimiter limiter = new RateLimiter(450, SPAN);

        assertThat(burst(limiter, 0)).isEqualTo(450);
        assertThat(burst(limiter, SPAN.toMillis())).isZero();
        assertThat(burst(limiter, SPAN.toMillis() + 1)).isEqualTo(450);
    }

    @Test
    void aCrashCostsATenthOfTheLimitAndADamagedStateAllOfIt() {
        RateLimiter before = new RateLimiter(450, SPAN);
        before.reserve();
        RateLimiter crashed = new RateLimiter(450, SPAN);
        crashed.restore(before.save(0), 1000);
        RateLimiter damaged = new RateLimiter(450, SPAN);
        damaged.restore(Arrays.copyOf(before.save(0), 10), 1000);

        assertThat(burst(crashed, 1000)).isEqualTo(405);
        assertThat(burst(damaged, 1000)).isZero();
    }

    private static int burst(RateLimiter limiter, long now) {
        int sent = 0;
        for (; limiter.nextPermit(now) <= now; sent++) {
            limiter.started();
            limiter.ended(now);
        }
        return sent;
    }
}
