package io.polyband.it.cluster;

import org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginCallbackHandler;

/** Stands for a vendor's handler: it is in a jar of its own, and needs the job's Kafka classes. */
public final class OwnLogin extends OAuthBearerLoginCallbackHandler {}
