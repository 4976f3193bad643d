/* Uses the printer through open62541: judges a frame, refreshes the alarms and reads history. Argument: the address. */
#include <open62541/client_config_default.h>
#include <open62541/client_highlevel.h>
#include <open62541/client_subscriptions.h>
#include <open62541/plugin/log_stdout.h>
#include <stdio.h>
#include <stdlib.h>

#define OWN(name) UA_NODEID_STRING(1, name)
#define STANDARD(name) UA_NODEID_NUMERIC(0, UA_NS0ID_##name)

static UA_Client *client;
static int events;

static void check(UA_StatusCode status, const char *what) {
  if (status == UA_STATUSCODE_GOOD) return;
  printf("%s: %s\n", what, UA_StatusCode_name(status));
  exit(1);
}

static UA_Variant scalar(void *value, int type) {
  UA_Variant variant;
  UA_Variant_setScalar(&variant, value, &UA_TYPES[type]);
  return variant;
}

static UA_Variant *call(UA_NodeId object, UA_NodeId method, size_t count, UA_Variant *inputs) {
  size_t size;
  UA_Variant *outputs;
  check(UA_Client_call(client, object, method, count, inputs, &size, &outputs), "call");
  return outputs;
}

static void print_event(const char *title, UA_Variant *fields) {
  UA_String name = UA_Variant_isEmpty(&fields[1]) ? UA_STRING("-") : *(UA_String *)fields[1].data;
  UA_NodeId *type = fields[0].data;
  printf("%s %u %.*s\n", title, type->namespaceIndex ? 0 : type->identifier.numeric, (int)name.length, name.data);
}

static void on_event(UA_Client *c, UA_UInt32 s, void *sc, UA_UInt32 m, void *mc, size_t n, UA_Variant *fields) {
  print_event("event", fields);
  events++;
}

static UA_Boolean on_values(UA_Client *c, const UA_NodeId *id, UA_Boolean more, const UA_ExtensionObject *data, void *x) {
  UA_HistoryData *history = data->content.decoded.data;
  for (size_t at = 0; at < history->dataValuesSize; at++) {
    UA_String *state = history->dataValues[at].value.data;
    printf("past state %.*s\n", (int)state->length, state->data);
  }
  return true;
}

static UA_Boolean on_events(UA_Client *c, const UA_NodeId *id, UA_Boolean more, const UA_ExtensionObject *data, void *x) {
  UA_HistoryEvent *history = data->content.decoded.data;
  for (size_t at = 0; at < history->eventsSize; at++) print_event("past event", history->events[at].eventFields);
  return true;
}

int main(int argc, char **argv) {
  UA_Logger logger = UA_Log_Stdout_withLevel(UA_LOGLEVEL_FATAL);
  UA_ClientConfig config = {.logging = &logger};
  UA_ClientConfig_setDefault(&config);
  config.timeout = 60000;
  client = UA_Client_newWithConfig(&config);
  check(UA_Client_connect(client, argv[1]), "connect");

  UA_Boolean observe_only = false;
  UA_UInt32 zero = 0, wait_ms = 10000;
  UA_Variant join = scalar(&observe_only, UA_TYPES_BOOLEAN);
  UA_Variant *joined = call(OWN("Monitor"), OWN("Monitor.Join"), 1, &join);
  UA_Variant next[] = {joined[0], scalar(&wait_ms, UA_TYPES_UINT32), scalar(&zero, UA_TYPES_UINT32)};
  UA_Variant *frame = call(OWN("Monitor"), OWN("Monitor.NextFrame"), 3, next);
  printf("frame %zu\n", ((UA_ByteString *)frame[10].data)->length);
  UA_String pause = UA_STRING("pause");
  UA_Variant action = scalar(&pause, UA_TYPES_STRING);
  UA_Variant verdict[] = {frame[1], frame[2], frame[3], frame[4], action, action};
  call(OWN("Monitor"), OWN("Monitor.Verdict"), 6, verdict);

  UA_QualifiedName names[] = {UA_QUALIFIEDNAME(0, "EventType"), UA_QUALIFIEDNAME(0, "ConditionName")};
  UA_SimpleAttributeOperand fields[] = {
      {STANDARD(BASEEVENTTYPE), 1, &names[0], UA_ATTRIBUTEID_VALUE},
      {STANDARD(CONDITIONTYPE), 1, &names[1], UA_ATTRIBUTEID_VALUE},
  };
  UA_EventFilter filter = {.selectClausesSize = 2, .selectClauses = fields};
  UA_UInt32 subscription =
      UA_Client_Subscriptions_create(client, UA_CreateSubscriptionRequest_default(), NULL, NULL, NULL).subscriptionId;
  UA_MonitoredItemCreateRequest item = UA_MonitoredItemCreateRequest_default(STANDARD(SERVER));
  item.itemToMonitor.attributeId = UA_ATTRIBUTEID_EVENTNOTIFIER;
  UA_ExtensionObject_setValueNoDelete(&item.requestedParameters.filter, &filter, &UA_TYPES[UA_TYPES_EVENTFILTER]);
  check(UA_Client_MonitoredItems_createEvent(client, subscription, UA_TIMESTAMPSTORETURN_BOTH, item, NULL, on_event, NULL)
            .statusCode, "monitor");
  UA_Variant id = scalar(&subscription, UA_TYPES_UINT32);
  call(STANDARD(CONDITIONTYPE), STANDARD(CONDITIONTYPE_CONDITIONREFRESH), 1, &id);
  while (events < 4) check(UA_Client_run_iterate(client, 100), "listen");

  UA_NodeId state = OWN("Status.State"), server = STANDARD(SERVER);
  UA_DateTime start = UA_DATETIME_UNIX_EPOCH, end = UA_DateTime_now() + UA_DATETIME_SEC;
  /* One at a time, so that continuation points are used. */
  check(UA_Client_HistoryRead_raw(client, &state, on_values, start, end, UA_STRING_NULL, false, 1,
                                  UA_TIMESTAMPSTORETURN_SOURCE, NULL), "read values");
  check(UA_Client_HistoryRead_events(client, &server, on_events, start, end, UA_STRING_NULL, filter, 1,
                                     UA_TIMESTAMPSTORETURN_SOURCE, NULL), "read events");
  UA_Client_disconnect(client);
}
