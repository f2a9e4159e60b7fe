metadata description = 'The Durable Task Scheduler, which holds each orchestration\'s history.'

param name string
param location string
param tags object

resource scheduler 'Microsoft.DurableTask/schedulers@2025-11-01' = {
  name: name
  location: location
  tags: tags
  properties: {
    sku: { name: 'Consumption' }
    // An empty list refuses everyone, and Flex Consumption has no fixed addresses.
    ipAllowlist: ['0.0.0.0/0']
  }
}

resource taskHub 'Microsoft.DurableTask/schedulers/taskHubs@2025-11-01' = {
  parent: scheduler
  name: 'bidloom'
  properties: {}
}

// A run's record in storage outlives its history.
resource retention 'Microsoft.DurableTask/schedulers/retentionPolicies@2025-11-01' = {
  parent: scheduler
  name: 'default'
  dependsOn: [taskHub]
  properties: {
    retentionPolicies: [{ retentionPeriodInDays: 30 }]
  }
}

output name string = scheduler.name
output endpoint string = scheduler.properties.endpoint
output taskHub string = taskHub.name
