metadata description = 'Sends each new manifest to the blob trigger. Deployed after the code, which makes its key.'

param location string = resourceGroup().location
param appName string
param storageName string
param container string
param taskHub string

resource app 'Microsoft.Web/sites@2023-12-01' existing = {
  name: appName
}

resource storage 'Microsoft.Storage/storageAccounts@2023-05-01' existing = {
  name: storageName
}

resource topic 'Microsoft.EventGrid/systemTopics@2022-06-15' = {
  name: '${storageName}-events'
  location: location
  properties: {
    source: storage.id
    topicType: 'Microsoft.Storage.StorageAccounts'
  }
}

resource manifests 'Microsoft.EventGrid/systemTopics/eventSubscriptions@2022-06-15' = {
  parent: topic
  name: 'manifests'
  properties: {
    destination: {
      endpointType: 'WebHook'
      properties: {
        endpointUrl: 'https://${app.properties.defaultHostName}/runtime/webhooks/blobs?functionName=Host.Functions.manifest_written&code=${uriComponent(listKeys('${app.id}/host/default', app.apiVersion).systemKeys.blobs_extension)}'
      }
    }
    filter: {
      includedEventTypes: ['Microsoft.Storage.BlobCreated']
      subjectBeginsWith: '/blobServices/default/containers/${container}/blobs/manifests/${taskHub}/'
    }
  }
}
