export const conversationTokens = `
alter table keys add column conversation json;
create index keys_of_conversations_expiring on keys (expires_at) where conversation is not null;
`;
