metadata description = 'The queue for opportunities and the topic for events.'

param name string
param location string
param tags object

resource bus 'Microsoft.ServiceBus/namespaces@2022-10-01-preview' = {
  name: name
  location: location
  tags: tags
  sku: { name: 'Standard' } // Basic has no topics
  properties: {
    disableLocalAuth: true
    minimumTlsVersion: '1.2'
  }
}

resource queue 'Microsoft.ServiceBus/namespaces/queues@2022-10-01-preview' = {
  parent: bus
  name: 'opportunities'
  properties: {
    lockDuration: 'PT1M'
    maxDeliveryCount: 10
    deadLetteringOnMessageExpiration: true
    // The app recognises a repeat for good, and reports an id reused for another opportunity.
    // Duplicate detection would drop that message in silence.
    requiresDuplicateDetection: false
  }
}

resource topic 'Microsoft.ServiceBus/namespaces/topics@2022-10-01-preview' = {
  parent: bus
  name: 'events'
  properties: {
    // So that a subscription which nobody reads cannot fill the topic.
    defaultMessageTimeToLive: 'P14D'
    requiresDuplicateDetection: true
    duplicateDetectionHistoryTimeWindow: 'P1D'
  }
}

// A topic without a subscription drops what it is sent.
resource everything 'Microsoft.ServiceBus/namespaces/topics/subscriptions@2022-10-01-preview' = {
  parent: topic
  name: 'all'
  properties: {}
}

output name string = bus.name
output host string = split(split(bus.properties.serviceBusEndpoint, '/')[2], ':')[0]
output queue string = queue.name
output topic string = topic.name
