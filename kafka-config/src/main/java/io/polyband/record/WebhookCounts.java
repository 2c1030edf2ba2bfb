package io.polyband.record;

/**
 * What has come of the posts to the webhook since the job last started or was restored.
 *
 * @param failures posts that failed, each attempt counted
 * @param rejected records that the receiver would not take, and which became dead letters
 * @param waiting records that have yet to be posted
 */
public record WebhookCounts(long delivered, long failures, long rejected, long waiting) {}
