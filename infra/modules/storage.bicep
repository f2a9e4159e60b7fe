metadata description = 'Runs, proposals, uploads, the library\'s passages, and the Functions host\'s own state.'

param name string
param location string
param tags object

var proposalContainer = 'opportunity-proposals'
var packageContainer = 'app-package'

resource account 'Microsoft.Storage/storageAccounts@2023-05-01' = {
  name: name
  location: location
  tags: tags
  kind: 'StorageV2'
  sku: { name: 'Standard_LRS' }
  properties: {
    allowBlobPublicAccess: false
    allowSharedKeyAccess: false
    defaultToOAuthAuthentication: true
    minimumTlsVersion: 'TLS1_2'
    supportsHttpsTrafficOnly: true
  }
}

resource blobs 'Microsoft.Storage/storageAccounts/blobServices@2023-05-01' = {
  parent: account
  name: 'default'
  properties: {
    containerDeleteRetentionPolicy: { enabled: true, days: 7 }
  }
}

resource containers 'Microsoft.Storage/storageAccounts/blobServices/containers@2023-05-01' = [
  for container in [proposalContainer, packageContainer, 'bidloom-runs', 'bidloom-uploads', 'bidloom-passages']: {
    parent: blobs
    name: container
    properties: { publicAccess: 'None' }
  }
]

// A run keeps its own copy of an upload, so only a message that is still waiting needs this one.
resource expiry 'Microsoft.Storage/storageAccounts/managementPolicies@2023-05-01' = {
  parent: account
  name: 'default'
  properties: {
    policy: {
      rules: [
        {
          name: 'expire-uploads'
          type: 'Lifecycle'
          enabled: true
          definition: {
            filters: { blobTypes: ['blockBlob'], prefixMatch: ['bidloom-uploads/'] }
            actions: { baseBlob: { delete: { daysAfterModificationGreaterThan: 30 } } }
          }
        }
      ]
    }
  }
}

output name string = account.name
output endpoints object = account.properties.primaryEndpoints
output proposalContainer string = proposalContainer
output packageContainer string = packageContainer
